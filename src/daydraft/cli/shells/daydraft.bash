_daydraft() {
    local typed=${COMP_WORDS[COMP_CWORD]} value _
    local start=${typed#[\"\']}
    COMPREPLY=()
    while IFS=$'\t' read -r value _; do
        # A title must stay text. Inside an open quote, offer only those that need no escaping.
        if [[ $start == "$typed" ]]; then
            printf -v value %q "$value"
        elif [[ $value == *[\"\'\$\`\\!]* ]]; then
            continue
        fi
        COMPREPLY+=("$value")
    done < <(daydraft complete -- "${COMP_WORDS[@]:1:COMP_CWORD-1}" "${start//\\/}" 2>/dev/null)
}
complete -o default -F _daydraft daydraft
