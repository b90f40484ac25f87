extends Node
## One WebSocket at a time. When it closes, all that waits on it ends as a lost request does.

const Response := preload("response.gd")
const PUSH_TIMEOUT_SECONDS := 60.0
const BUFFER_BYTES := 4 * 1024 * 1024

var timeout_seconds := 20.0
var is_open := false

var _peer: WebSocketPeer
var _unsent: Array[String] = []
var _waiting := {}
var _last_id := 0


class Waiter:
	signal ended(frame: Dictionary)
	var deadline_ms: int


func open(url: String, token: String) -> void:
	_peer = WebSocketPeer.new()
	_peer.inbound_buffer_size = BUFFER_BYTES
	_peer.outbound_buffer_size = BUFFER_BYTES
	_peer.connect_to_url(url)
	is_open = (await send("hello", {"token": token})).is_ok()
	if not is_open:
		close()


func send(op: String, body: Dictionary) -> Response:
	_last_id += 1
	var id := str(_last_id)  # Godot reads every JSON number as a float
	_unsent.append(JSON.stringify({"id": id, "op": op, "body": body}))
	var frame: Dictionary = await _expect(id, timeout_seconds)
	if frame.is_empty():
		close()  # silence means a dead connection, which the system may not notice for minutes
		return Response.new()
	var response := Response.new(int(frame["status"]), frame["body"], frame.get("retry_after", 0.0))
	response.push_id = id if response.is_pending() else ""
	return response


## The model's late answer, or {} if none came. Call this as soon as [method send] returns.
func pushed(id: String) -> Dictionary:
	return (await _expect(id, PUSH_TIMEOUT_SECONDS)).get("body", {})


func close() -> void:
	is_open = false
	_peer = null
	_unsent.clear()
	for id: String in _waiting.keys():
		_end(id, {})


func _process(_delta: float) -> void:
	if _peer == null:
		return
	_peer.poll()
	while _peer != null and _peer.get_available_packet_count() > 0:
		var frame: Variant = JSON.parse_string(_peer.get_packet().get_string_from_utf8())
		if frame is Dictionary:
			_end(str(frame.get("id")), frame)
	if _peer == null or _peer.get_ready_state() == WebSocketPeer.STATE_CLOSED:
		close()
		return
	while _peer.get_ready_state() == WebSocketPeer.STATE_OPEN and not _unsent.is_empty():
		_peer.send_text(_unsent.pop_front())
	for id: String in _waiting.keys():
		if id in _waiting and _waiting[id].deadline_ms < Time.get_ticks_msec():
			_end(id, {})


func _expect(id: String, seconds: float) -> Dictionary:
	var waiter := Waiter.new()
	waiter.deadline_ms = Time.get_ticks_msec() + int(seconds * 1000)
	_waiting[id] = waiter
	return await waiter.ended


func _end(id: String, frame: Dictionary) -> void:
	var waiter: Waiter = _waiting.get(id)
	if _waiting.erase(id):
		waiter.ended.emit(frame)
