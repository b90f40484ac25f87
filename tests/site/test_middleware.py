def stamp(get_response):
    def middleware(request):
        response = get_response(request)
        response["X-Stamp"] = request.path
        return response

    return middleware


def test_middleware_added_last_sees_the_api(settings, api):
    settings.MIDDLEWARE = [*settings.MIDDLEWARE, f"{__name__}.stamp"]
    response = api.client.post("/analyze", {"type": "player.kill"}, "application/json")
    assert (response.status_code, response["X-Stamp"]) == (200, "/analyze")
