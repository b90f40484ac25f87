"""The web server behind `agl serve`: uvicorn, with limits on what one client can hold."""
