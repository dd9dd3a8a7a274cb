#!/bin/sh
# serve.sh BIN ADDRESS: runs the real daemon against a loopback origin with made-up data, and serves its cache.
set -eu
PATH=$(cd "$1" && pwd):$PATH
folder=$(mktemp -d)
started=
# shellcheck disable=SC2086 # Each process is to be a word of its own.
finish() {
  kill $started 2>/dev/null || :
  wait
  rm -rf "$folder"
}
trap finish EXIT
trap 'exit 0' INT TERM HUP
mkfifo "$folder/origin" "$folder/page"

SyncDemoOrigin --showcase >"$folder/origin" &
started=$!
read -r origin <"$folder/origin"

export SYNCWORKER_CONFIG="$folder/config.json" SYNCWORKER_DATABASE="$folder/cache.db" no_proxy=127.0.0.1
cat >"$folder/blogs.opml" <<OPML
<opml><body>
  <outline text="Harbour notes" xmlUrl="$origin/harbour.xml"/>
  <outline text="From the ridge" xmlUrl="$origin/ridge.xml"/>
  <outline text="Plain text" xmlUrl="$origin/plain.xml"/>
</body></opml>
OPML
cat >"$SYNCWORKER_CONFIG" <<JSON
{"sources": {
  "hn": {"type": "hackernews", "base_url": "$origin/v0", "every": "30s", "threads": 5},
  "blogs": {"type": "feed", "opml": "blogs.opml", "articles": 5, "images": true},
  "yt": {"type": "youtube", "channels": ["@workshop"], "api_key": "made-up-key-2718", "images": true,
         "base_url": "$origin/youtube/v3", "site_url": "$origin"},
  "hot": {"type": "filter", "from": ["hn/top", "blogs"], "where": "score > 200 OR mentions('tides')"}
}}
JSON
syncworker once --quiet
syncworker run --quiet &
started="$started $!"
syncquery serve --listen "$2" >"$folder/page" &
started="$started $!"
read -r page <"$folder/page"

printf '\n%s\n\nOpen that address. A new story comes every half minute, and Ctrl-C ends the demo.\n' "$page"
if [ -n "${DISPLAY-}${WAYLAND_DISPLAY-}" ] && command -v xdg-open >/dev/null; then
  setsid -f xdg-open "$page" >/dev/null 2>&1
fi
wait
