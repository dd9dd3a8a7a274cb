#!/bin/sh
# Runs the real worker twice against a loopback origin with made-up data, and reads the result.
set -eu
PATH=$(cd "$1" && pwd):$PATH
folder=$(mktemp -d)
mkfifo "$folder/url"
SyncDemoOrigin >"$folder/url" &
trap 'kill $!; rm -rf "$folder"' EXIT
read -r origin <"$folder/url"

export SYNCWORKER_CONFIG="$folder/config.json" SYNCWORKER_DATABASE="$folder/cache.db" no_proxy=127.0.0.1
cat >"$SYNCWORKER_CONFIG" <<JSON
{"sources": {
  "hn": {"type": "hackernews", "base_url": "$origin/v0"},
  "yt": {"type": "youtube", "channels": ["@workshop"], "api_key": "made-up-key-2718",
         "base_url": "$origin/youtube/v3", "site_url": "$origin"},
  "blog": {"type": "feed", "url": "$origin/feed.xml", "articles": 3, "images": true},
  "hot": {"type": "filter", "from": ["hn/top"], "where": "score > 300 OR mentions('year sqlite')"}
}}
JSON

show() {
  printf '\n$ %s\n' "$*"
  "$@"
}
show syncworker once
show syncworker once
show syncquery list hn/top --limit 3
show syncquery list yt/latest --limit 2
show syncquery new hot --cursor "$folder/hot.cursor"
show syncquery new hot --cursor "$folder/hot.cursor"
show syncquery show blog 10
show syncquery status
