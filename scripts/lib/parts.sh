# shellcheck shell=bash
# Runs the parts of a job side by side.
#
# Call `start` for each part, and then `finish`. The part "some-name" is the function `part_some_name`.
# Its output goes to a log of its own, which is printed whole when the part ends.
#
# A part that ends leaves the file NAME.result, with one word: passed, FAILED or skipped.

logs=$(mktemp -d "${TMPDIR:-/tmp}/vez-test.XXXXXX")
parts=() pids=()

# Usage: start NAME [needs PART...] [after PART...]
#
# The part begins when those others have ended. It is skipped if one that it `needs` did not pass.
# The others must be started first. One that was not started is left out of this run, and is ignored.
start() {
    : >"$logs/$1.log"
    # This gives the part a process group of its own, so one signal reaches all that it has started.
    set -m
    run_part "$@" </dev/null >>"$logs/$1.log" 2>&1 &
    set +m
    parts+=("$1") pids+=($!)
}

is_started() { [[ -e $logs/$1.log ]]; }
has_ended() { [[ -s $logs/$1.result ]]; }
has_passed() { [[ $(<"$logs/$1.result") == passed ]]; }

run_part() {
    local name=$1 relation word status
    shift
    for word; do
        case $word in
        needs | after) relation=$word ;;
        *)
            is_started "$word" || continue
            until has_ended "$word"; do sleep 0.5; done
            if [[ $relation == needs ]] && ! has_passed "$word"; then
                echo "It needs $word, which did not pass."
                echo skipped >"$logs/$name.result"
                return
            fi
            ;;
        esac
    done

    echo "$SECONDS" >"$logs/$name.began"
    # `if` and `||` would switch off `set -e` inside the part, and it would go on after a failure.
    set +e
    (
        set -e
        "part_${name//-/_}"
    )
    status=$?
    echo "$SECONDS" >"$logs/$name.ended"
    if ((status == 0)); then echo passed; else echo FAILED; fi >"$logs/$name.result"
}

# Waits for all parts, and prints their logs and a table of times. Fails unless every part passed.
finish() {
    local i status=0
    while ((${#pids[@]})); do
        sleep 0.5
        for i in "${!pids[@]}"; do
            kill -0 "${pids[i]}" 2>/dev/null && continue
            # A part that something else has killed leaves no result.
            has_ended "${parts[i]}" || echo FAILED >"$logs/${parts[i]}.result"
            has_passed "${parts[i]}" || status=1
            print_log "${parts[i]}"
            unset 'pids[i]'
        done
    done
    print_table
    return "$status"
}

print_log() {
    printf '\n======== %s: %s\n' "$1" "$(<"$logs/$1.result")"
    cat "$logs/$1.log"
}

print_table() {
    local name began ended row='%-16s %7s %7s  %s\n'
    echo
    # shellcheck disable=SC2059 # The format is the same for every row.
    {
        printf "$row" Part Began Took Result
        for name in "${parts[@]}"; do
            if [[ -s $logs/$name.began ]]; then
                began=$(<"$logs/$name.began") ended=$SECONDS
                [[ ! -s $logs/$name.ended ]] || ended=$(<"$logs/$name.ended")
                printf "$row" "$name" "$(minutes "$began")" "$(minutes $((ended - began)))" "$(<"$logs/$name.result")"
            else
                printf "$row" "$name" - - "$(<"$logs/$name.result")"
            fi
        done
    }
    printf '%-24s %7s\n' Total "$(minutes "$SECONDS")"
}

minutes() { printf '%d:%02d' $(($1 / 60)) $(($1 % 60)); }

# Sends a signal to every process of the parts that are still running. Fails if there are none.
signal_parts() {
    local pid status=1
    for pid in "${pids[@]}"; do
        kill "-$1" -- "-$pid" 2>/dev/null && status=0
    done
    return "$status"
}

# Stops the parts that are still running, and prints what they have written so far.
clean_up() {
    local i deadline=$((SECONDS + 5))
    trap '' INT TERM HUP
    if ((${#pids[@]})); then
        signal_parts TERM || true
        # Some tests freeze a server, and a frozen process does not act on TERM.
        signal_parts CONT || true
        while ((SECONDS < deadline)) && signal_parts 0; do sleep 0.2; done 2>/dev/null
        signal_parts KILL || true
        for i in "${!pids[@]}"; do
            has_ended "${parts[i]}" || echo stopped >"$logs/${parts[i]}.result"
            [[ ! -s $logs/${parts[i]}.log ]] || print_log "${parts[i]}"
        done
        print_table
    fi
    rm -rf "$logs"
}

trap clean_up EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM
