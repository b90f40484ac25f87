from django.urls import path

from rei.api import accounts, hands, narration, reviews

PLAYER = "api/v1/rei/players/<player:player_id>"

urlpatterns = [
    path("api/v1/rei/hands", hands.HandsView.as_view()),
    path("api/v1/rei/hands/<uuid:hand_id>", hands.HandView.as_view()),
    path("api/v1/rei/hands/<uuid:hand_id>/tape", hands.TapeView.as_view()),
    path("api/v1/rei/hands/<uuid:hand_id>/steps/<int:step>", narration.StepView.as_view()),
    path("api/v1/rei/hands/<uuid:hand_id>/steps/<int:step>/ranges", narration.RangesView.as_view()),
    path("api/v1/rei/hands/<uuid:hand_id>/branches", narration.BranchesView.as_view()),
    path("api/v1/rei/hands/<uuid:hand_id>/branches/steps", narration.BranchStepView.as_view()),
    path("api/v1/rei/hands/<uuid:hand_id>/branches/ranges", narration.BranchRangesView.as_view()),
    path("api/v1/rei/hands/<uuid:hand_id>/report", narration.HandReportView.as_view()),
    path("api/v1/rei/narrate", narration.NarrateView.as_view()),
    path("api/v1/rei/narrations/<uuid:id>", narration.PollView.as_view()),
    path(f"{PLAYER}/credits", accounts.CreditsView.as_view()),
    path(f"{PLAYER}/credits/entries", accounts.CreditEntriesView.as_view()),
    path(f"{PLAYER}/preferences", accounts.PreferencesView.as_view()),
    path(f"{PLAYER}/review", reviews.PlayerReviewView.as_view()),
    path(f"{PLAYER}/subscription", accounts.SubscriptionView.as_view()),
]
