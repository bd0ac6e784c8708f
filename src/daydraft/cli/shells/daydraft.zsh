_daydraft() {
    local -a found
    local value about
    daydraft complete -- "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null |
        while IFS=$'\t' read -r value about; do
            found+=("${${value//\\/\\\\}//:/\\:}:$about")
        done
    _describe daydraft found -M 'm:{[:lower:]}={[:upper:]}' || _files
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
compdef _daydraft daydraft
