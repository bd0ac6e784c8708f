function __daydraft_complete
    set -l start (commandline --current-token --cut-at-cursor | string unescape)
    daydraft complete -- (commandline --tokenize --current-process --cut-at-cursor)[2..] "$start" 2>/dev/null
end
complete --command daydraft --no-files --arguments '(__daydraft_complete)'
complete --command daydraft --force-files --condition '__fish_seen_subcommand_from import link lookahead run replay'
complete --command daydraft --force-files --require-parameter --long-option from --long-option db --long-option file
