#!/usr/bin/env bash
# Turns a Debian host into a worker or a converter of a cluster, from this checkout. Run it again to upgrade.
set -euo pipefail

usage() {
  cat <<'END'
Usage, as root:
  install.sh worker --settings pluto.toml --secrets FILE [--queues mail,documents,feeds]
  install.sh converter --secrets FILE [--tls PEM] -- OPTIONS OF `pluto converter`

  --secrets FILE  lines of NAME=value, such as PLUTO_DATABASE_URL or PLUTO_CONVERTER_TOKEN
  --queues LIST   any of picker, mail, documents, feeds and delivery
  --tls PEM       the converter's certificate chain and private key, in one file
  --venv FOLDER   use the Pluto that is installed there, and install no package
  --root FOLDER   write everything under this folder; make no account and start nothing
END
}

fail() {
  echo "install.sh: $*" >&2
  exit 2
}

# Prints each as NAME='value', which systemd and a shell read alike.
read_secrets() {
  local line number=0 assignment="^([A-Za-z_][A-Za-z0-9_]*) *= *('([^']*)'|\"([^'\"]*)\"|([^'\"][^']*)?)$"
  while read -r line || [ -n "$line" ]; do
    number=$((number + 1))
    [[ -n $line && $line != '#'* ]] || continue
    [[ ${line#export } =~ $assignment ]] || fail "Line $number of $secrets must be NAME=value, without a ' in it."
    echo "${BASH_REMATCH[1]}='${BASH_REMATCH[3]}${BASH_REMATCH[4]}${BASH_REMATCH[5]}'"
  done < <(sed '1s/^\xef\xbb\xbf//; s/\r$//' "$secrets")
}

read_arguments() {
  case "${1:-}" in
    worker | converter) role=$1 ;;
    -h | --help) usage; exit ;;
    *) usage >&2; exit 2 ;;
  esac
  shift
  settings='' secrets='' queues=mail,documents,feeds tls='' venv='' root='' options=()
  while [ $# -gt 0 ]; do
    case "$1" in
      --settings | --secrets | --queues | --tls | --venv | --root)
        [ -n "${2:-}" ] || fail "$1 needs a value."
        printf -v "${1#--}" %s "$2"
        shift 2 ;;
      --) options=("${@:2}"); break ;;
      *) fail "$1 is no option. See --help." ;;
    esac
  done
  local queue='(picker|mail|documents|feeds|delivery)'
  [[ $queues =~ ^$queue(,$queue)*$ ]] || fail "--queues takes picker, mail, documents, feeds and delivery."
  [ -f "$secrets" ] || fail "--secrets must name a file."
  variables=$(read_secrets)
  [ -z "$tls" ] || [ -f "$tls" ] || fail "--tls must name a file."
  if [ "$role" = worker ]; then
    [ -f "$settings" ] || fail "--settings must name the cluster's pluto.toml."
  else
    [[ " ${options[*]}" == *" --store"* ]] || fail "A converter needs: -- --store URL"
    grep -q "^PLUTO_CONVERTER_TOKEN='[^']" <<<"$variables" || fail "$secrets must set PLUTO_CONVERTER_TOKEN."
    if grep -Eq '^(AWS_|PG|PLUTO_(STORAGE|DATABASE|FEEDS|WEBHOOK)_)' <<<"$variables"; then
      fail "A converter must hold no credentials. Give it a file with only PLUTO_CONVERTER_TOKEN."
    fi
  fi
  [ -n "$root" ] || [ "$(id -u)" = 0 ] || fail "Run it as root."
  [ -z "$root" ] || root=$(realpath -m "$root")
  [ -z "$venv" ] || venv=$(realpath -m "$venv")
  [[ $root$venv =~ ^[[:alnum:]/._-]*$ ]] || fail "--root and --venv take only letters, digits and / . _ -"
}

# Runs a command that changes the live system, unless --root was given.
live() {
  [ -n "$root" ] || "$@"
}

converts_here() {
  [ "$role" = converter ] ||
    { [[ $queues =~ mail|documents ]] && ! grep -q '^ *\[\[converters\]\]' "$settings"; }
}

install_packages() {
  local packages=(ca-certificates python3-venv systemd)
  if converts_here; then
    packages+=(bubblewrap libreoffice-{writer,calc,impress,draw,math} fonts-{noto-cjk,symbola,freefont-ttf})
    packages+=(libheif-examples tesseract-ocr{,-jpn,-jpn-vert})
  fi
  live apt-get update -qq
  live env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}"
}

# A running server starts children, which must not find half of a new version. Other hosts take its tasks.
stop_running() {
  running=()
  if [ -z "$root" ] && [ -d /run/systemd/system ]; then
    mapfile -t running < <(systemctl list-units --plain --no-legend --state=active 'pluto-*.service' | cut -d' ' -f1)
    [ ${#running[@]} = 0 ] || systemctl stop "${running[@]}"
  fi
}

install_pluto() {
  venv=$root/opt/pluto
  python3 -m venv "$venv"
  "$venv/bin/pip" install --quiet --constraint "$checkout/constraints.txt" "${checkout}[morph,learned]"
}

add_account() {
  id "$1" >/dev/null 2>&1 || useradd --system --user-group --home-dir /nonexistent --shell /usr/sbin/nologin "$1"
}

write() { # MODE TARGET, from standard input
  mkdir -p "$(dirname "$2")"
  (umask 077 && cat >"$2.new")
  chmod "$1" "$2.new"
  mv "$2.new" "$2"
}

# Without the units' variables, `pluto jobs` would look into an empty SQLite database.
put_command() {
  write 755 "$root/usr/local/bin/pluto" <<END
#!/bin/sh
set -a
PLUTO_HOME=$root/srv/pluto PLUTO_CACHE_DIR=$root/var/cache/pluto
. $root/etc/default/pluto
exec $venv/bin/pluto "\$@"
END
}

put_unit() { # NAME [the arguments of pluto]
  local unit=$units/$1 word line=''
  mkdir -p "$units"
  sed -E "s#/opt/pluto#$venv#; s#([= -])(/srv/pluto|/etc/default/pluto|/var/cache/pluto)#\1$root\2#g" \
    "$checkout/deploy/systemd/$1" >"$unit"
  [ $# -gt 1 ] || return 0
  for word in "${@:2}"; do
    line+=" \"$(printf %s "$word" | sed 's/[\\"]/\\&/g; s/[%$]/&&/g')\""
  done
  mkdir -p "$unit.d"
  printf '[Service]\nExecStart=\nExecStart=%s%s\n' "$venv/bin/pluto" "$line" >"$unit.d/command.conf"
}

set_up_worker() {
  local home=$root/srv/pluto others
  others=$(tr , '\n' <<<"$queues" | sed /picker/d | paste -sd,)
  live add_account pluto
  write 600 "$root/etc/default/pluto" <<<"$variables"
  put_command
  write 640 "$home/pluto.toml" <"$settings"
  live chgrp pluto "$home/pluto.toml"
  "$root/usr/local/bin/pluto" init "$home" >/dev/null
  live chown pluto: "$home/state"
  rm -f "$units/pluto-picker.service" "$units/pluto-worker@.service" # the target starts those that exist
  put_unit pluto.target
  [[ $queues != *picker* ]] || put_unit pluto-picker.service
  [ -z "$others" ] || put_unit pluto-worker@.service serve --queues "$others"
  main_unit=pluto.target
}

set_up_converter() {
  live add_account pluto-converter
  write 600 "$root/etc/default/pluto-converter" <<<"$variables"
  if [ -n "$tls" ]; then
    write 640 "$root/etc/pluto-converter.pem" <"$tls"
    live chgrp pluto-converter /etc/pluto-converter.pem
    options+=(--tls-cert "$root/etc/pluto-converter.pem")
  fi
  put_unit pluto-converter.service converter "${options[@]}"
  main_unit=pluto-converter.service
}

start() {
  systemctl enable "$main_unit"
  [ -d /run/systemd/system ] || return 0 # an image that is being built: it starts when that boots
  systemctl daemon-reload
  systemctl restart "$main_unit"
  for unit in "${running[@]}"; do
    [ ! -e "$units/${unit/@*./@.}" ] || systemctl start "$unit"
  done
}

umask 022
checkout=$(realpath "$(dirname "$0")/..")
read_arguments "$@"
units=$root/etc/systemd/system
[ -n "$venv" ] || install_packages
stop_running
[ -n "$venv" ] || install_pluto
"set_up_$role"
live start
echo "This host is a $role. Its unit is $main_unit."
