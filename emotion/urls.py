from django.urls import path

from emotion import api

urlpatterns = [
    path("api/v1/emotion/analyze", api.AnalyzeView.as_view()),
    path("api/v1/emotion/batch", api.BatchView.as_view()),
    path("api/v1/emotion/voice", api.VoiceView.as_view()),
    path("api/v1/emotion/events", api.HistoryView.as_view()),
    path("api/v1/emotion/events/<uuid:id>", api.EventView.as_view()),
    path("api/v1/emotion/events/<uuid:id>/feedback", api.FeedbackView.as_view()),
    path("api/v1/emotion/players/<player:player_id>/mood", api.PlayerMoodView.as_view()),
    path("api/v1/emotion/players/<player:player_id>/profile", api.ProfileView.as_view()),
    path("analyze", api.ShortAnalyzeView.as_view()),
    path("stats", api.StatsView.as_view()),
    path("cache/clear", api.ClearCacheView.as_view()),
]
