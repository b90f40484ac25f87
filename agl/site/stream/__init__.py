"""`/api/v1/stream`: the operations over one WebSocket, with the model's late answers pushed."""
