from django.urls import include, path

from companion import api

routes = [
    path("analyze", api.AnalyzeLineView.as_view()),
    path("events", api.EventsView.as_view()),
    path("events/<uuid:id>", api.EventReactionView.as_view()),
    path("players/<player:player_id>/messages", api.MessageHistoryView.as_view()),
    path("messages", api.MessagesView.as_view()),
    path("messages/<uuid:id>", api.MessageView.as_view()),
    path("messages/<uuid:id>/report", api.ReportMessageView.as_view()),
    path("players/<player:player_id>/affection", api.AffectionView.as_view()),
    path("players/<player:player_id>/memories", api.MemoriesView.as_view()),
    path("players/<player:player_id>/memories/<uuid:id>", api.MemoryView.as_view()),
]

urlpatterns = [path("api/v1/companion/", include(routes))]
