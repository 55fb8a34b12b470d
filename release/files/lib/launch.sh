# shellcheck shell=bash
# How Herald's JVM is run. A release's bin/herald and a checkout's ./herald both read this file.

fail() {
  echo "herald: $1" >&2
  exit 1
}

if [[ -n ${JAVA_HOME:-} ]]; then
  java=$JAVA_HOME/bin/java
  [[ -x $java ]] || fail "JAVA_HOME is $JAVA_HOME, which has no bin/java"
else
  java=$(command -v java) || fail "Java 17 or later is needed: put java on the PATH or set JAVA_HOME"
fi

# It stays unknown if java is a wrapper, such as a version manager's.
java_version=unknown
java_release=$(readlink -f "$java")
java_release=${java_release%/bin/*}/release
if [[ -r $java_release && $(<"$java_release") =~ JAVA_VERSION=\"(([0-9]+)[0-9.]*) ]]; then
  java_version=${BASH_REMATCH[1]}
  ((BASH_REMATCH[2] >= 17)) || fail "Java 17 or later is needed, but $java is $java_version"
fi
# Given another version's archive of classes, a JVM may not even use its own.
archive_suffix=$java_version.jsa

# In the C locale, the JVM can read no argument or file name beyond ASCII.
if [[ $(locale charmap 2>/dev/null) == ANSI_X3.4-1968 ]]; then
  export LC_ALL=C.UTF-8
fi

# run_herald CLASS_PATH ARCHIVE_FOLDER ARGUMENT...
# The JVM takes this process's place, so signals reach it. The archive of classes need not exist.
run_herald() {
  local class_path=$1 archive=$2/classes-command-$archive_suffix
  if [[ ${3:-} == start ]]; then
    archive=$2/classes-broker-$archive_suffix
  fi
  shift 2

  # Netty warns if it finds no network card to make its machine ID from. From Java 24 on,
  # the native code and the sun.misc.Unsafe in Netty and Ratis draw warnings too.
  local options=(-XX:+ExitOnOutOfMemoryError
    --enable-native-access=ALL-UNNAMED -Dsun.misc.unsafe.memory.access=allow
    -Dio.netty.leakDetection.level=disabled -Dio.netty.machineId=02:00:00:00:00:00 -Dfile.encoding=UTF-8
    -Dsun.stdout.encoding=UTF-8 -Dsun.stderr.encoding=UTF-8 -Dstdout.encoding=UTF-8 -Dstderr.encoding=UTF-8)
  local given="${HERALD_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-}"
  # The JVM refuses to start with two collectors, so a later one cannot simply win.
  local collector='-XX:\+Use(Serial|Parallel|G1|Z|Shenandoah|Epsilon)GC'
  if [[ ! $given =~ $collector ]]; then
    options+=(-XX:+UseSerialGC)
    # The heap starts small, and grows to five times what is live, so memory follows the load.
    local small_heap='-Xmx([0-9]{1,2}[mM]|[0-9]{1,5}[kK])'
    if [[ ! $given =~ -Xm[sn]|-XX:Initial|NewSize|HeapFreeRatio|$small_heap ]]; then
      options+=(-Xms64m -XX:NewSize=16m -XX:MinHeapFreeRatio=80 -XX:MaxHeapFreeRatio=95)
    fi
  fi
  if [[ -f $archive ]]; then
    options+=(-XX:SharedArchiveFile="$archive" -Xlog:cds=off -Xlog:cds+dynamic=off)
  fi
  if [[ ${1:-} != start ]]; then
    options+=(-XX:TieredStopAtLevel=1 -XX:-UsePerfData)
  fi

  set -f # HERALD_OPTS is split into words, but -Xlog:gc* is no file pattern.
  # shellcheck disable=SC2086
  exec "$java" "${options[@]}" ${HERALD_OPTS:-} \
    -cp "$class_path${HERALD_CLASSPATH:+:$HERALD_CLASSPATH}" io.heraldmq.cli.Herald "$@"
}

# archive_classes CLASS_PATH ARCHIVE_FOLDER
# Has the JVM save the classes that a start loads. That makes later starts quicker.
# Without an archive, or on another JVM, they just load them. A whole archive stays in memory, so
# the broker's has none of what only commands need.
archive_classes() (
  unset HERALD_OPTS HERALD_CLASSPATH
  trial=$(mktemp -d "$2/trial.XXXXXX") && cd "$trial" || exit
  # A background job ignores Ctrl-C, and would outlive this script.
  trap 'kill -9 ${trial_pid:-} 2>/dev/null || true; rm -rf "$trial"' EXIT
  write_trial_config

  # The second start has a store to recover, as most do.
  start_trial_broker "$1" || exit
  # With --data it asks the JSON API for the address, so those classes are listed too.
  (HERALD_OPTS=-XX:DumpLoadedClassList=command run_herald "$1" . send --data . old text) &>/dev/null
  stop_trial_broker || exit
  HERALD_OPTS=-XX:DumpLoadedClassList=broker start_trial_broker "$1" || exit
  (run_herald "$1" . send --url "$trial_url" new text) &>/dev/null
  (run_herald "$1" . receive --url "$trial_url" old) &>/dev/null
  stop_trial_broker || exit

  for kind in broker command; do
    "$java" -Xshare:dump -XX:SharedClassListFile=$kind -XX:SharedArchiveFile=classes.jsa -cp "$1" \
      &>/dev/null && chmod a+r classes.jsa && mv -f classes.jsa "$2/classes-$kind-$archive_suffix" ||
      exit
  done
) </dev/null

# It has the kinds of settings that most files have, since each has its own reader.
write_trial_config() {
  cat >activemq.xml <<'XML'
<broker>
  <destinationPolicy><policyMap><policyEntries>
    <policyEntry queue="&gt;" producerFlowControl="true" memoryLimit="1 mb"/>
  </policyEntries></policyMap></destinationPolicy>
  <persistenceAdapter><kahaDB directory="${activemq.data}/kahadb"/></persistenceAdapter>
  <systemUsage><systemUsage>
    <storeUsage><storeUsage limit="1 gb"/></storeUsage>
  </systemUsage></systemUsage>
  <transportConnectors>
    <transportConnector uri="tcp://127.0.0.1:0?maximumConnections=10"/>
  </transportConnectors>
</broker>
XML
}

# start_trial_broker CLASS_PATH
# Sets $trial_pid and $trial_url.
start_trial_broker() {
  : >log
  run_herald "$1" . start --config activemq.xml --data . --http 127.0.0.1:0 >log 2>&1 &
  trial_pid=$!
  for ((turn = 0; turn < 300; turn++)); do
    if [[ $(<log) =~ tcp://127.0.0.1:[1-9][0-9]* ]]; then
      trial_url=${BASH_REMATCH[0]}
      return
    fi
    kill -0 $trial_pid 2>/dev/null || return
    sleep 0.1
  done
  return 1
}

stop_trial_broker() {
  kill $trial_pid 2>/dev/null || true
  for ((turn = 0; turn < 600; turn++)); do
    if ! kill -0 $trial_pid 2>/dev/null; then
      trial_pid=
      return
    fi
    sleep 0.1
  done
  return 1
}
