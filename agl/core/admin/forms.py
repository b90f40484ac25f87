from decimal import Decimal
from typing import Any

from django import forms
from django.http import HttpRequest
from unfold.widgets import UnfoldAdminDecimalFieldWidget

from agl.core.admin.access import game_limit, visible
from agl.core.models import Game
from agl.core.money import MAX_DOLLARS, NanoDollars, to_nanos


class GameFilterForm(forms.Form):
    """For `agl/filters.html`."""

    game = forms.ModelChoiceField(
        Game.objects.none(), to_field_name="slug", required=False, empty_label="All games"
    )

    def __init__(self, *args: Any, request: HttpRequest, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.game_limit = game_limit(request)
        field: Any = self.fields["game"]
        field.queryset = visible(request, Game.objects.all())

    def chosen_games(self) -> list[Game] | None:
        """The game that was chosen, or else all that this user may see. None is every game."""
        game = self.chosen_game()
        return [game] if game else self.game_limit

    def chosen_game(self) -> Game | None:
        self.is_valid()
        game: Game | None = self.cleaned_data.get("game")
        return game


class DollarsField(forms.DecimalField):
    """Staff type dollars, and the model holds nano-dollars."""

    widget = UnfoldAdminDecimalFieldWidget

    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=MAX_DOLLARS, decimal_places=9, **options)

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return super().widget_attrs(widget) | {"step": "any"}

    def prepare_value(self, value: Any) -> Any:
        is_stored = isinstance(value, int)  # what was typed comes back as text
        return f"{Decimal(value).scaleb(-9).normalize():f}" if is_stored else value

    def clean(self, value: Any) -> NanoDollars | None:
        dollars = super().clean(value)
        return None if dollars is None else to_nanos(dollars)

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.to_python(self.prepare_value(initial)), data)
