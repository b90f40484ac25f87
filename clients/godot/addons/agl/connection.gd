extends Node
## The token, and the choice between the socket and HTTP.

signal _renewed

const Response := preload("response.gd")
const Socket := preload("socket.gd")
const SOCKET_RETRY_MS := 30_000
const PATHS := {
	"emotion.analyze": "emotion/analyze",
	"companion.message": "companion/messages",
	"companion.event": "companion/events",
	"rei.narrate": "rei/narrate",
}

var socket := Socket.new()
var is_connecting := false

var _is_renewing := false
var _connect_after_ms := 0
## The AglClient, whose properties are the settings.
var _client: Node


func _init(client: Node) -> void:
	_client = client
	add_child(socket)


func uses_socket_for(op: String) -> bool:
	return socket.is_open and op in PATHS


## [param op] is one of the socket's, or the path of a route.
func perform(op: String, body: Dictionary, method := HTTPClient.METHOD_POST) -> Response:
	var response: Response
	if uses_socket_for(op):
		response = await socket.send(op, body)
		if response.status != 401:
			return response
		socket.close()
		return Response.new()  # the next try is over HTTP, which renews the token
	var used: String = _client.token
	var path: String = PATHS.get(op, op)
	response = Response.new(401) if used == "" else await _request(method, path, body)
	if response.status == 401 and _client.get_token.is_valid():
		var has_token: bool = _client.token != used or await _renew()
		response = await _request(method, path, body) if has_token else Response.new()
	if response.is_ok():
		open_socket()
	elif response.status in [0, 401] or response.status >= 500:
		_connect_after_ms = 0  # the socket failed for the same reason
	return response


func open_socket() -> void:
	var is_due := Time.get_ticks_msec() >= _connect_after_ms
	if not (_client.use_socket and is_due) or socket.is_open or is_connecting:
		return
	is_connecting = true
	_connect_after_ms = Time.get_ticks_msec() + SOCKET_RETRY_MS
	if _client.token != "" or (_client.get_token.is_valid() and await _renew()):
		socket.timeout_seconds = _client.timeout_seconds
		await socket.open("ws" + _url_of("stream").trim_prefix("http"), _client.token)
	is_connecting = false


func _request(method: HTTPClient.Method, path: String, body: Dictionary) -> Response:
	var http := HTTPRequest.new()
	http.timeout = _client.timeout_seconds
	add_child(http)
	var headers := ["Authorization: Bearer " + _client.token, "Content-Type: application/json"]
	var text := "" if body.is_empty() else JSON.stringify(body)
	var has_started := http.request(_url_of(path), headers, method, text) == OK
	var ended: Array = await http.request_completed if has_started else [FAILED]
	http.queue_free()
	if ended[0] != HTTPRequest.RESULT_SUCCESS:
		return Response.new()
	var json := JSON.new()
	var answer: Variant = json.data if json.parse(ended[3].get_string_from_utf8()) == OK else null
	var response := Response.new(ended[1], answer)
	for header: String in ended[2]:
		if header.to_lower().begins_with("retry-after:"):
			response.retry_after = header.get_slice(":", 1).to_float()
	if response.status == 401:
		_connect_after_ms = 0
	return response


## Requests that were refused together share one renewal. False if no token came.
func _renew() -> bool:
	if _is_renewing:
		await _renewed
	else:
		_is_renewing = true
		var given: Variant = await _client.get_token.call()
		_client.token = given.strip_edges() if given is String else ""
		_is_renewing = false
		_renewed.emit()
	return _client.token != ""


func _url_of(path: String) -> String:
	return "%s/api/v1/%s" % [_client.url.rstrip("/"), path]
