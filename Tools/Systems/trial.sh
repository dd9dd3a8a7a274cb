#!/bin/sh
# Runs inside the root that debian-13.sh has booted. The installed package does its main job over HTTPS, HTTP/2 and
# gzip, against the demo's origin behind nginx: by hand with each libcurl and SQLite, and then under systemd.
set -eu
cd /trial
origin=https://127.0.0.1
access_log=/var/log/nginx/trial.log
cache=/var/cache/syncworker/cache.db

expect() { # WHAT EXPECTED FOUND
  [ "$2" = "$3" ] || { printf '%s: expected\n%s\nbut found\n%s\n' "$1" "$2" "$3"; exit 1; }
}

eventually() {
  for _ in $(seq 300); do
    if "$@" >/dev/null 2>&1; then return; fi
    sleep 0.1
  done
  echo "never true: $*"
  tail $access_log
  journalctl --lines=20 --no-pager
  exit 1
}

start_origin() {
  ./SyncDemoOrigin >origin.url &
  eventually grep http origin.url
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=trial \
    -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out /usr/local/share/ca-certificates/trial.crt 2>/dev/null
  update-ca-certificates >/dev/null 2>&1
  cat >/etc/nginx/conf.d/trial.conf <<NGINX
log_format trial '\$server_protocol \$status \$sent_http_content_encoding \$request_uri';
server {
  listen 127.0.0.1:443 ssl;
  http2 on;
  keepalive_requests 20;
  ssl_certificate /usr/local/share/ca-certificates/trial.crt;
  ssl_certificate_key /trial/key.pem;
  access_log $access_log trial;
  gzip on;
  gzip_types *;
  # As at Hacker News, whose unquoted tags nginx would drop.
  location /v0/ {
    gzip off;
    proxy_pass $(cat origin.url);
  }
  location = /token {
    return 200 '{"access_token": "made-up-access", "refresh_token": "made-up-rotated"}';
  }
  location / {
    proxy_pass $(cat origin.url);
    # nginx weakens the tag of what it compresses.
    if (\$http_if_none_match ~ ^(?:W/)?(.*)) { set \$tag \$1; }
    proxy_set_header If-None-Match \$tag;
  }
}
NGINX
  systemctl restart nginx
}

configure() { # HACKER_NEWS_LISTS
  cat >/etc/syncworker/config.json <<JSON
{"database": "$cache", "sources": {
  "hn": {"type": "hackernews", "lists": $1, "base_url": "$origin/v0"},
  "yt": {"type": "youtube", "channels": ["@workshop"], "api_key": "made-up-key-2718",
         "base_url": "$origin/youtube/v3", "site_url": "$origin"},
  "blog": {"type": "feed", "url": "$origin/feed.xml?tag=caf%C3%A9&format=rss"},
  "hot": {"type": "filter", "from": ["hn/top"], "where": "score > 300 OR mentions('year sqlite')"}
}}
JSON
}

expect_every_list() { # DATABASE
  expect "the lists" "blog=10 hn/top=30 hot=2 yt/@workshop=12 yt/latest=12" \
    "$(sqlite3 -readonly -separator = "$1" 'SELECT list, count(*) FROM list_entries GROUP BY 1 ORDER BY 1' | xargs)"
}

run_by_hand() { # LIBRARY_FOLDER
  folder=$(mktemp -d)
  for run in first second; do
    : >$access_log
    LD_LIBRARY_PATH=$1 SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt \
      syncworker once --config /etc/syncworker/config.json --database "$folder/cache.db" >"$folder/$run" 2>&1 ||
      { cat "$folder/$run"; exit 1; }
    expect_every_list "$folder/cache.db"
    [ $run = second ] || eventually grep -Fx 'HTTP/2.0 200 gzip /feed.xml?tag=caf%C3%A9&format=rss' $access_log
  done
  expect "downloads of the second run" 0 "$(sed -nE 's/.* requests: ([0-9]+) downloaded.*/\1/p' "$folder/second")"
  LD_LIBRARY_PATH=$1 syncquery search sqlite --database "$folder/cache.db" | grep -q SQLite
  libraries=$(LD_LIBRARY_PATH=$1 ldd /usr/bin/syncworker 2>/dev/null | awk '$1 ~ /^lib(curl|sqlite3)\./ { print $3 }' | xargs)
  case $libraries in
  *"$1"*) echo "The main job runs with $libraries." ;;
  *) echo "syncworker has loaded $libraries, and nothing from $1"; exit 1 ;;
  esac
}

ask_server() { # PATH [OPTION...]
  path=$1
  shift
  curl --silent --show-error --header "Authorization: Bearer $(cat /etc/syncworker/token)" "$@" "http://127.0.0.1:8377$path"
}

is_listed() { ask_server /api/lists/hn/top --fail | grep -q "\"entry_count\":$1,"; }

# Before there is a cache.
start_server() {
  expect "the server's unit" disabled "$(systemctl is-enabled syncquery-serve.service || true)"
  expect "the token's mode" 600 "$(stat --format=%a /etc/syncworker/token)"
  rm -r /var/cache/syncworker
  systemctl start syncquery-serve.service
  eventually ask_server /health
  expect "the health with no cache" 503 "$(ask_server /health --output /dev/null --write-out '%{http_code}')"
}

# Beside the daemon.
use_server() {
  ask_server / --fail | grep -q 'A year with Swift'
  ask_server /feeds/blog.atom --fail | grep -q 'Post 10'
  ask_server /api/more/hn/top --fail --request POST >/dev/null
  eventually is_listed 60
  systemctl stop syncquery-serve.service
  expect "the server's end" success "$(systemctl show --property=Result --value syncquery-serve.service)"
  journalctl --sync
  expect "the server's log" http://127.0.0.1:8377/ "$(journalctl --output=cat --identifier=syncquery)"
  echo "The server starts before the worker, serves, asks and stops under systemd."
}

run_under_systemd() {
  start_server
  systemctl start syncworker-once.service
  expect_every_list $cache
  syncworker clear --quiet --config /etc/syncworker/config.json

  systemctl start syncworker.service
  eventually syncquery health
  expect_every_list $cache
  [ ! -e /bin/kill ] || { echo "this root has /bin/kill, so it cannot show that a reload works without it"; exit 1; }
  configure '["top", "new"]'
  systemctl reload syncworker.service
  eventually syncquery list hn/new
  use_server
  systemctl stop syncworker.service
  expect "the daemon's end" success "$(systemctl show --property=Result --value syncworker.service)"

  journalctl --sync
  log=$(journalctl --output=cat --identifier=syncworker)
  expect "the log's first line" "keeping 5 lists" "$(echo "$log" | head -n 1 | cut -d' ' -f1-3)"
  expect "complaints in the log" "" "$(echo "$log" | grep -iE 'fail|error|warning' || true)"
  expect "warnings in the log" "" "$(journalctl --quiet --output=cat --identifier=syncworker --priority=warning)"
  echo "The service starts, reloads and stops under systemd, with a clean log."
}

serve_closed_cache() {
  sed -i 's|"blog": {|&"headers": {"Cookie": "session=made-up"}, |' /etc/syncworker/config.json
  systemctl start syncworker-once.service
  expect "the mode of a cache with a credential" 640 "$(stat --format=%a $cache)"
  systemctl start syncworker.service syncquery-serve.service
  eventually ask_server /feeds/blog.atom --fail
  ask_server /api/more/hn/top --fail --request POST >/dev/null
  echo "The server also reads a cache that is closed to others."
}

log_in_and_run_a_command() {
  systemctl stop syncworker.service
  cat >/etc/syncworker/config.json <<JSON
{"database": "$cache", "sources": {
  "photos": {"type": "json", "url": "$origin/photos.json",
             "oauth2": {"token_url": "$origin/token", "client_id": "trial", "refresh_token": "made-up-first"}},
  "script": {"type": "json", "command": ["sh", "-c", "echo [1] | cat"], "fields": {"id": ""}}
}}
JSON
  systemctl start syncworker-once.service
  expect "the lists" "photos script" "$(sqlite3 -readonly $cache 'SELECT DISTINCT list FROM list_entries ORDER BY 1' | xargs)"
  expect "the tokens' file" "syncworker 600" "$(grep -rl made-up-rotated /var/lib/syncworker | xargs stat --format='%U %a')"
  SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt syncworker try photos --config /etc/syncworker/config.json >/dev/null
  expect "the requests for a token" 1 "$(grep -c /token $access_log)"
  echo "The service logs in and runs a command, and a run by hand shares its token."
}

start_origin
configure '["top"]'
run_by_hand ""
for folder in /trial/libraries/*/lib; do run_by_hand "$folder"; done
run_under_systemd
serve_closed_cache
log_in_and_run_a_command
# debian-13.sh looks for this line.
echo "The trial passed."
