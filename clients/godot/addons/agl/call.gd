extends RefCounted
## One request. [code]await request.done[/code] gives its answer, or {} if it failed.

signal done(answer: Dictionary)

## One of the socket's ops, or the path of a route.
var op: String
var body: Dictionary
var method := HTTPClient.METHOD_POST
## Set if it failed: {status, code, detail, attr, retry_after}. The status is 0 when no answer came.
var error := {}

var is_sent := false
var by_socket := false


func _init(op_or_path: String, fields: Dictionary) -> void:
	op = op_or_path
	body = fields
