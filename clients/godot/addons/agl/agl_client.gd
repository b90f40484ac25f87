class_name AglClient
extends Node
## Talks to an AGL server. No method blocks: connect to a signal, or await a request's done.

signal emotion_received(answer: Dictionary)
## Also when the character keeps quiet, and the answer's reaction is null.
signal reaction_received(answer: Dictionary)
signal reply_received(answer: Dictionary)
signal affection_received(answer: Dictionary)
signal narration_received(answer: Dictionary)
## The final answer to a request whose first answer's refinement was pending.
signal refined(request: Call, answer: Dictionary)
signal failed(request: Call, error: Dictionary)

const Call := preload("call.gd")
const Connection := preload("connection.gd")
const Outbox := preload("outbox.gd")
const Response := preload("response.gd")
const POLL_WAIT_MS := 5000
const MAX_POLLS := 12

## The server, such as https://agl.example.com.
@export var url := "http://127.0.0.1:8000"
## Requests that may wait for an answer. Past it, a new one fails with queue_full.
@export var max_queued := 1000
## For one attempt.
@export var timeout_seconds := 20.0
@export var use_socket := true

## A player token. It is not exported, so that it is never saved with a scene.
var token := ""
## Returns a player token from your server, or "" if it cannot. It may await.
## It is called at first if there is no token, and whenever one is refused.
var get_token := Callable()

var queued: int:
	get:
		return _outbox.requests.size()
var has_socket: bool:
	get:
		return _connection.socket.is_open

var _connection := Connection.new(self)
var _outbox := Outbox.new(_connection)
var _crypto := Crypto.new()
var _to_poll: Array[Array] = []


func _init() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS  # answers still arrive in a pause menu
	add_child(_outbox)
	add_child(_connection)
	_outbox.finished.connect(_finish)


## The emotion for an event, such as {"type": "player.kill", "data": {"killCount": 3}}.
func send_event(event: Dictionary) -> Call:
	return _queue("emotion.analyze", event, "event_id")


## The same, with the character's line about it.
func react(event: Dictionary) -> Call:
	return _queue("companion.event", event, "event_id")


func chat(message: Dictionary) -> Call:
	return _queue("companion.message", message, "message_id")


func get_affection(player_id: String, character := "") -> Call:
	var path := "%s?character=%s" % [_affection_path(player_id), character.uri_encode()]
	return request(HTTPClient.METHOD_GET, path)


## Needs a server key.
func change_affection(player_id: String, change: Dictionary) -> Call:
	return _queue(_affection_path(player_id), change, "reference")


## Never queued, since a late line would describe a table that has moved on.
func narrate(table: Dictionary) -> Call:
	return request(HTTPClient.METHOD_POST, "rei.narrate", table)


## Any other route under /api/v1/, once.
func request(method: HTTPClient.Method, path: String, body := {}) -> Call:
	var made := Call.new(path, body.duplicate(true))
	made.method = method
	_send_once.call_deferred(made)
	return made


func _send_once(made: Call) -> void:
	var by_socket := _connection.uses_socket_for(made.op)
	var response: Response = await _connection.perform(made.op, made.body, made.method)
	if by_socket and response.status == 0:
		response = await _connection.perform(made.op, made.body, made.method)
	_finish(made, response)


func _queue(op: String, given: Dictionary, id_field: String) -> Call:
	var body := {id_field: _crypto.generate_random_bytes(16).hex_encode()}
	if id_field == "event_id":
		body["timestamp"] = Time.get_unix_time_from_system()
	var copy := given.duplicate(true)
	for field: Variant in copy:
		if copy[field] != null and str(copy[field]) != "":
			# So that an eventId of the game's own replaces the event_id made here.
			body[str(field).to_snake_case()] = copy[field]
	var made := Call.new(op, body)
	if queued < max_queued:
		_outbox.requests.append(made)
	else:
		var error := {"code": "queue_full", "detail": "%d requests are already waiting." % queued}
		_finish.call_deferred(made, Response.new(0, {"errors": [error]}))
	return made


func _finish(made: Call, response: Response) -> void:
	if not response.is_ok():
		made.error = response.to_error()
		failed.emit(made, made.error)
		made.done.emit({})
		return
	if response.is_pending() and made.op in Connection.PATHS:
		_follow(made, response)
	match made.op:
		"emotion.analyze":
			emotion_received.emit(response.body)
		"companion.event":
			reaction_received.emit(response.body)
		"companion.message":
			reply_received.emit(response.body)
		"rei.narrate":
			narration_received.emit(response.body)
		var path when path.get_slice("?", 0).ends_with("/affection"):
			affection_received.emit(response.body)
	made.done.emit(response.body)


func _follow(made: Call, first: Response) -> void:
	var late: Dictionary = await _connection.socket.pushed(first.push_id) if first.push_id else {}
	if not late.is_empty():
		refined.emit(made, late)
		return
	# One poll at a time, or they would use up the player's requests for the minute.
	_to_poll.append([made, first.body.get("id")])
	if _to_poll.size() == 1:
		while not _to_poll.is_empty():
			await _poll(_to_poll[0][0], _to_poll[0][1])
			_to_poll.pop_front()


func _poll(made: Call, answer_id: Variant) -> void:
	for polls in range(1, MAX_POLLS + 1):
		if not refined.has_connections():
			return
		var response: Response
		if made.op == "rei.narrate":
			var path := "rei/narrations/%s?waitMs=%d" % [answer_id, POLL_WAIT_MS]
			response = await _connection.perform(path, {}, HTTPClient.METHOD_GET)
		else:  # sent again under its id, a request gives its answer as it stands now
			var body := made.body.merged({"wait_ms": POLL_WAIT_MS}, true)
			response = await _connection.perform(made.op, body)
		if not (response.is_temporary() or response.is_pending()):
			if response.is_ok():
				refined.emit(made, response.body)
			return
		var seconds := 1.0 if response.is_ok() else maxf(response.retry_after, polls)
		await get_tree().create_timer(seconds, true, false, true).timeout


func _affection_path(player_id: String) -> String:
	return "companion/players/%s/affection" % player_id.uri_encode()
