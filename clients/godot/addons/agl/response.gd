extends RefCounted
## What one attempt came to.

const TEMPORARY_STATUSES := [0, 408, 429, 502, 503, 504]

## 0 when no answer came.
var status := 0
var body := {}
var retry_after := 0.0
## Set if the socket will push the model's late answer.
var push_id := ""


func _init(http_status := 0, answer: Variant = null, seconds := 0.0) -> void:
	# A 200 that is not JSON was cut off, or is a captive portal's page.
	status = 0 if http_status == 200 and answer is not Dictionary else http_status
	body = answer if answer is Dictionary else {}
	retry_after = seconds


func is_ok() -> bool:
	return status in [200, 204]


func is_temporary() -> bool:
	return status in TEMPORARY_STATUSES


func is_pending() -> bool:
	for part: Variant in [body, body.get("event")]:
		if part is Dictionary and part.get("refinement") is Dictionary:
			if part["refinement"].get("status") == "pending":
				return true
	return false


func to_error() -> Dictionary:
	var error := {"code": "unreachable", "detail": "The server did not answer.", "attr": null}
	if status != 0:
		error.merge({"code": "error", "detail": "The server answered %d." % status}, true)
	error.merge(body.get("errors", [{}])[0], true)
	error.merge({"status": status, "retry_after": retry_after})
	return error
