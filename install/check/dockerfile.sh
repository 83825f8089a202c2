# shellcheck shell=bash
# Carries out the Dockerfile's own instructions, with a clean root for each stage.

: "${work:?}"

# replay_dockerfile CONTEXT: leaves the last stage in $work/stage-last, and its settings in image_*.
# shellcheck disable=SC2034 # run.sh reads them.
replay_dockerfile() {
    local context=$1 instruction rest words root=""
    while read -r instruction rest; do
        echo "--- $instruction $rest"
        read -ra words <<<"$rest"
        case $instruction in
        FROM)
            root=$work/stage-${words[2]:-last}
            image_root "${words[0]}" "$root"
            image_user=0:0 image_folder=/ image_environment=()
            ;;
        RUN) inside "$root" "$image_user" "$image_folder" "${image_environment[@]}" sh -c "$rest" ;;
        COPY)
            if [ "$rest" = ". ." ]; then
                copy_context "$context" "$root$image_folder"
            elif [[ ${words[0]} = --from=* && ${#words[@]} = 3 ]]; then
                cp --archive "$work/stage-${words[0]#--from=}${words[1]}/." "$root${words[2]}"
            else
                fail "cannot replay this form of COPY"
            fi
            ;;
        WORKDIR) image_folder=$rest && mkdir --parents "$root$rest" ;;
        USER) image_user=$rest ;;
        ENV) image_environment+=("${words[@]}") ;;
        VOLUME) image_volume=$rest ;;
        EXPOSE) image_port=$rest ;;
        HEALTHCHECK) image_health_check=${rest#*CMD } ;;
        ENTRYPOINT) mapfile -t image_entry_point < <(json_words "$rest") ;;
        CMD) mapfile -t image_command < <(json_words "$rest") ;;
        *) fail "cannot replay $instruction" ;;
        esac
    done < <(sed --null-data 's/\\\n//g' "$context/Dockerfile" | grep --invert-match -E '^(#|$)')
}

# Of an earlier check only `target` stays, so that cargo compiles just what has changed.
copy_context() {
    local context=$1 folder=$2
    find "$folder" -mindepth 1 -maxdepth 1 ! -name target -exec rm -rf {} +
    tar --create --directory "$context" --exclude-from "$context/.dockerignore" . |
        tar --extract --directory "$folder"
}

json_words() {
    node --print 'JSON.parse(process.argv[1]).join("\n")' "$1"
}
