extends SceneTree

const Client := preload("res://addons/agl/agl_client.gd")

var told := {"answered": 0, "renewals": 0}


func _initialize() -> void:
	Engine.max_fps = 60
	play.call_deferred()


func play() -> void:
	var agl := client("EXPIRED")
	agl.get_token = renew
	agl.refined.connect(func(_request, answer): told["refined"] = answer["emotion"])
	var server := client("KEY")
	server.max_queued = 1

	var count := func(_answer): told["answered"] += 1
	agl.emotion_received.connect(count)
	var data := {"a note": '日本語 "<b>"\n'}
	for n in 60:
		data["n"] = n
		agl.send_event({"type": "player.kill", "data": data})
		await create_timer(0.025).timeout
	while agl.queued > 0:
		await process_frame
	agl.emotion_received.disconnect(count)

	agl.send_event({"type": "player.kill", "data": {"killCount": "lots"}})
	told["refused"] = (await agl.failed)[1]["attr"]
	agl.react({"type": "player.kill", "data": {"killCount": 3}})
	told["reacted_to"] = (await agl.reaction_received)["event"]["emotion"]
	told["reply"] = (await agl.chat({"text": "Did you see that?"}).done)["reply"]["text"]
	server.change_affection("p1", {"delta": 5, "reason": "gift"})
	var overflow := server.change_affection("p1", {"delta": 5, "reason": "gift"})
	told["gift"] = (await server.affection_received)["delta"]
	told["overflow"] = overflow.error["code"]
	agl.narrate(JSON.parse_string(OS.get_environment("TABLE")))
	told["pot_odds"] = (await agl.narration_received)["facts"]["potOdds"]
	told["level"] = (await agl.get_affection("p1").done)["level"]
	var egg := agl.send_event({"type": "egg.hatched", "eventId": "egg-1"})
	told["first"] = (await egg.done)["emotion"]
	await agl.refined
	told["has_socket"] = agl.has_socket
	print(JSON.stringify(told))
	quit()


func client(secret: String) -> Client:
	var made := Client.new()
	made.url = OS.get_environment("URL")
	made.token = OS.get_environment(secret)
	root.add_child(made)
	return made


func renew() -> String:
	await process_frame
	told["renewals"] += 1
	return OS.get_environment("FRESH")
