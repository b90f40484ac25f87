from django.urls import path

from rei.api import hands, narration

urlpatterns = [
    path("api/v1/rei/hands", hands.HandsView.as_view()),
    path("api/v1/rei/hands/<uuid:hand_id>", hands.HandView.as_view()),
    path("api/v1/rei/hands/<uuid:hand_id>/tape", hands.TapeView.as_view()),
    path("api/v1/rei/hands/<uuid:hand_id>/steps/<int:step>", narration.StepView.as_view()),
    path("api/v1/rei/hands/<uuid:hand_id>/branches", narration.BranchesView.as_view()),
    path("api/v1/rei/hands/<uuid:hand_id>/report", narration.ReportView.as_view()),
    path("api/v1/rei/narrate", narration.NarrateView.as_view()),
]
