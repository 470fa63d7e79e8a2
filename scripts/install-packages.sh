#!/bin/sh
# Installs Debian packages without starting or enabling their services. Run as root.
set -eu

policy=/usr/sbin/policy-rc.d
boot_links() { find /etc/systemd/system/*.wants /etc/rc?.d/S* -type l 2>/dev/null || true; }
before=$(boot_links)

clean_up() {
  rm -f "$policy"
  if [ -e "$policy.saved" ]; then mv "$policy.saved" "$policy"; fi
  boot_links | grep -vxF "$before" | while read -r link; do
    case $link in
      /etc/rc*) update-rc.d "$(basename "$link" | cut -c4-)" disable ;;
      *) rm -f "$link" ;;
    esac
  done
}

# A package asks this program before it starts a service, and 101 means no.
if [ -e "$policy" ]; then mv "$policy" "$policy.saved"; fi
trap clean_up EXIT
trap 'exit 1' INT TERM HUP
printf '#!/bin/sh\nexit 101\n' >"$policy"
chmod 755 "$policy"

export DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1
# One broken source fails the update, though the rest may serve.
apt-get update -qq || true
output=$(apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=300 "$@" 2>&1) || {
  printf '%s\n' "$output" >&2
  exit 1
}
