// The panel's fixed markup. Nothing from the server or a user ever goes through here.

const AVATAR = `
<svg viewBox="0 0 96 96" aria-hidden="true">
  <g class="advanced">
    <circle class="halo" cx="48" cy="48" r="44"/>
    <path class="fin" d="M17 46 13 17l5 3 7 22zM79 46l4-29-5 3-7 22zM17 56 6 42l12 4zM79 56l11-14-12 4z"/>
  </g>
  <g class="basic">
    <path class="wire" d="M48 22V12"/><circle class="light" cx="48" cy="11" r="3"/>
  </g>
  <path class="armour" d="M17 96c1-11 11-15 22-17v-8h18v8c11 2 21 6 22 17z"/>
  <path class="wire" d="M40 86l8 5 8-5"/>
  <rect class="armour" x="16" y="40" width="12" height="19" rx="4"/>
  <rect class="armour" x="68" y="40" width="12" height="19" rx="4"/>
  <path class="shell" d="M48 20c16 0 25 9 25 23v11c0 11-14 23-25 23S23 65 23 54V43c0-14 9-23 25-23z"/>
  <path class="visor" d="M27 43q0-5 6-5l15 2 15-2q6 0 6 5v6q0 7-8 8l-13 2-13-2q-8-1-8-8z"/>
  <g class="eyes">
    <path class="light basic" d="M35 45h7v7h-7zM54 45h7v7h-7z"/>
    <path class="light advanced" d="M31 48q5-6 13-1v4q-7 2-13-3zM65 48q-5-6-13-1v4q7 2 13-3z"/>
  </g>
  <path class="crest advanced" d="M48 22l4 7-4 8-4-8z"/>
  <path class="mouth basic" d="M42 65v3M46 64v5M50 64v5M54 65v3"/>
  <path class="mouth advanced" d="M43 66q5 3 10 0"/>
  <path class="wire advanced" d="M28 59l7 3 3 8M68 59l-7 3-3 8M33 30l7 4M63 30l-7 4"/>
</svg>`;

const SPEAKER = `
<svg viewBox="0 0 20 20" aria-hidden="true">
  <path d="M3 8v4h3l4 3.5v-11L6 8z"/>
  <path class="on" d="M13 7.5a3.5 3.5 0 0 1 0 5M15.3 5a7 7 0 0 1 0 10"/>
  <path class="off" d="M13.5 8l4 4M17.5 8l-4 4"/>
</svg>`;

export const MARKUP = `
<link rel="stylesheet">
<section class="panel" part="panel" data-tier="lite" hidden>
  <div class="avatar" part="avatar">${AVATAR}</div>
  <header>
    <strong class="nameplate" part="nameplate">REI</strong>
    <span class="tag" part="status"></span>
    <span class="note" part="note"></span>
    <button class="voice" type="button" aria-pressed="false" hidden>${SPEAKER}</button>
  </header>
  <p class="key" part="key-line"></p>
  <ul id="details" class="details" part="details" hidden></ul>
  <footer>
    <div class="chips" role="group">
      <button type="button" part="chip" data-view="why"></button>
      <button type="button" part="chip" data-view="next"></button>
      <button type="button" part="chip" data-view="risk"></button>
      <button type="button" part="chip" data-view="villain"></button>
    </div>
    <button class="more" type="button" aria-expanded="false" aria-controls="details">
      <span></span><svg viewBox="0 0 20 20" aria-hidden="true"><path d="M5 8l5 5 5-5"/></svg>
    </button>
  </footer>
  <p class="announcer" role="status" aria-live="polite" aria-atomic="true"></p>
</section>`;
