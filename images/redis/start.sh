#!/bin/sh
# The password goes into a file, since any user of the host can read a command line.
set -eu
umask 077
mkdir -p /run/gauntlet
cat >/run/gauntlet/redis.conf <<CONFIG
requirepass ${REDIS_PASSWORD:?there is no default password}
appendonly yes
save ""
maxmemory-policy noeviction
CONFIG
if [ -f /tls/redis.crt ]; then
    cp /tls/redis.crt /tls/redis.key /run/gauntlet/
    cat >>/run/gauntlet/redis.conf <<CONFIG
tls-port 6380
tls-cert-file /run/gauntlet/redis.crt
tls-key-file /run/gauntlet/redis.key
tls-auth-clients no
CONFIG
fi
chown -R redis: /run/gauntlet
exec setpriv --reuid redis --regid redis --clear-groups redis-server /run/gauntlet/redis.conf
