// Node has no WebSocket of its own before version 22.

import WebSocket from "ws";

import { Agl as BaseAgl } from "./index.js";

export { ApiError } from "./index.js";

export class Agl extends BaseAgl {
  constructor(options) {
    super({ WebSocket, ...options });
  }
}
