#!/bin/bash
# Sourced: reads the service's settings file, and the driver's record of its installation.

readonly SETTING_NAMES='NODE_NAME FLAGS ASCEND_DOCKER_RUNTIME KUBECONFIG LD_LIBRARY_PATH JAVA_OPTS JAVA_HOME'
declare -A settings=()

# read_settings FILE: fills $settings. Names every bad line on standard error, and then fails.
read_settings() {
  local file=$1 text line number=0 problem failed=0 LC_ALL=C
  local -A line_of=()
  if [[ ! -f $file || ! -r $file ]]; then
    echo "Cannot read $file. Run the install script, which writes a new one if there is none." >&2
    return 1
  fi
  # This succeeds only where it meets a NUL byte, or has read that many others.
  if IFS= read -r -d '' -n 65537 text < "$file"; then
    if ((${#text} > 65536)); then
      echo "$file is larger than 64 KiB. Check that it is the right file." >&2
    else
      echo "$file has NUL bytes, as UTF-16 does. Save it as UTF-8." >&2
    fi
    return 1
  fi
  text=${text#$'\xef\xbb\xbf'}
  text=${text//$'\r\n'/$'\n'}
  text=${text//$'\r'/$'\n'}
  # Not a here-string, for which older shells need a writable /tmp.
  while IFS= read -r line; do
    number=$((number + 1))
    problem=
    read_setting "${line//$'\t'/ }"
    if [[ -n $problem ]]; then
      echo "$file, line $number: $problem" >&2
      failed=1
    fi
  done < <(printf '%s\n' "$text")
  return "$failed"
}

# read_setting LINE: stores one setting, or sets read_settings' $problem.
read_setting() {
  local line=${1%% #*} name value
  local assignment='^ *([Ee][Xx][Pp][Oo][Rr][Tt] +)?([A-Za-z0-9_]+) *= *(.*[^ ])? *$'
  local label='[a-z0-9]([-a-z0-9]*[a-z0-9])?'
  if [[ $line =~ ^\ *(#|$) ]]; then
    return
  elif [[ $line == *[^\ -~]* ]]; then
    problem='it has a character outside ASCII, such as a curly quote or a long dash. Type it again.'
    return
  elif [[ ! $line =~ $assignment ]]; then
    problem="'$line' is not NAME=value. Keep a setting on one line, and begin a comment with #."
    return
  fi
  name=${BASH_REMATCH[2]^^} value=${BASH_REMATCH[3]}
  if [[ $value == \"*\" || $value == \'*\' ]]; then
    value=${value:1:${#value}-2}
  fi
  # Kubernetes has no capitals in a node's name, and the plugin knows only True.
  case $name in
    NODE_NAME) value=${value,,} ;;
    ASCEND_DOCKER_RUNTIME) value=${value,,} value=${value^} ;;
  esac

  if [[ " $SETTING_NAMES " != *" $name "* ]]; then
    problem="$name is not a setting. Use one of ${SETTING_NAMES// /, }."
  elif [[ -n ${line_of[$name]:-} ]]; then
    problem="$name is set on line ${line_of[$name]} too. Keep one of them."
  elif [[ $value == *[\"\'\`\$\\]* ]]; then
    problem="$name has a quote, a \$ or a backslash, and no shell reads it. Write the plain value on one line."
  elif [[ $name == NODE_NAME && (${#value} -gt 230 || ! $value =~ ^($label(\.$label)*)?$) ]]; then
    problem="'$value' is not a node's name. Write it as 'kubectl get nodes' shows it."
  elif [[ $name == ASCEND_DOCKER_RUNTIME && ! $value =~ ^(True|False|)$ ]]; then
    problem="$name is neither True nor False. Write one of them."
  else
    settings[$name]=$value
    line_of[$name]=$number
  fi
}

# Prints the flags, one to a line.
flag_words() {
  local IFS=' '
  (
    set -f
    # shellcheck disable=SC2086 # It is a list of words.
    [[ ${settings[FLAGS]:-} != *[^\ ]* ]] || printf '%s\n' ${settings[FLAGS]}
  )
}

# flag_value NAME: prints the last value of that flag; "true" if it has none; nothing if it is absent.
flag_value() {
  local word value='' follows=''
  while IFS= read -r word; do
    case $word in
      -"$1"=* | --"$1"=*) value=${word#*=} follows= ;;
      -"$1" | --"$1") value=true follows=yes ;;
      -[!0-9]*) follows= ;;
      *) [[ -z $follows ]] || value=$word follows= ;;
    esac
  done < <(flag_words)
  printf '%s\n' "$value"
}

# driver_record KEY: prints that entry of the record which the driver's installer leaves, if any.
driver_record() {
  [[ ! -f /etc/ascend_install.info ]] ||
    sed -n "s/^$1=\([^[:space:]]*\).*/\1/p" /etc/ascend_install.info | tail -n 1
}

# Puts the settings into the environment, for the plugin.
export_settings() {
  local name root
  root=$(driver_record Driver_Install_Path_Param)
  root=${root:-/usr/local/Ascend}/driver/lib64
  export LD_LIBRARY_PATH=$root:$root/driver:$root/common
  for name in $SETTING_NAMES; do
    if [[ $name != FLAGS && -n ${settings[$name]:-} ]]; then
      export "$name=${settings[$name]}"
    fi
  done
}
