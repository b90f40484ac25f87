from django.urls import path

from agl.core.api.players import PlayerExportView, PlayerTokenView, PlayerView

urlpatterns = [
    path("api/v1/players/<player:player_id>/token", PlayerTokenView.as_view()),
    path("api/v1/players/<player:player_id>/export", PlayerExportView.as_view()),
    path("api/v1/players/<player:player_id>", PlayerView.as_view()),
]
