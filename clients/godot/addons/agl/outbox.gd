extends Node
## Requests that are safe to send again wait here, in order, until they are answered.

signal finished(request: Call, response: Response)

const Call := preload("call.gd")
const Connection := preload("connection.gd")
const Response := preload("response.gd")
const MAX_IN_FLIGHT := 32
const FIRST_BACK_OFF_SECONDS := 0.25
const LONGEST_BACK_OFF_SECONDS := 10.0
const SOCKET_PATIENCE_MS := 2000
const CHAT := "companion.message"

var requests: Array[Call] = []

var _connection: Connection
var _paused_until_ms := 0
var _first_request_ms := -1
var _failures := 0


func _init(connection: Connection) -> void:
	_connection = connection


func _process(_delta: float) -> void:
	var now := Time.get_ticks_msec()
	if requests.is_empty() or now < _paused_until_ms:
		return
	if _first_request_ms < 0:
		_first_request_ms = now
		_connection.open_socket()
	if _connection.is_connecting and now < _first_request_ms + SOCKET_PATIENCE_MS:
		return
	var first := requests.slice(0, MAX_IN_FLIGHT)
	for index in first.size():
		var request: Call = first[index]
		if request.is_sent:
			continue
		request.by_socket = _connection.uses_socket_for(request.op)
		if now < _paused_until_ms or first.slice(0, index).any(_holds_up.bind(request)):
			return
		_send(request)


## Only the socket keeps requests in order. Chat may wait seconds for the model, so the rest pass it.
func _holds_up(earlier: Call, later: Call) -> bool:
	return not (earlier.by_socket and later.by_socket) and (earlier.op != CHAT or later.op == CHAT)


func _send(request: Call) -> void:
	request.is_sent = true
	var response: Response = await _connection.perform(request.op, request.body)
	if not response.is_temporary():
		_failures = 0
		requests.erase(request)
		finished.emit(request, response)
		return
	request.is_sent = false
	var now := Time.get_ticks_msec()
	var seconds := response.retry_after
	if seconds == 0 and now >= _paused_until_ms:
		# Random, so that a restarted server does not get all its players back at one moment.
		seconds = minf(FIRST_BACK_OFF_SECONDS * pow(2, _failures), LONGEST_BACK_OFF_SECONDS)
		seconds *= randf_range(0.5, 1.5)
		_failures += 1
	_paused_until_ms = maxi(_paused_until_ms, now + int(seconds * 1000))
