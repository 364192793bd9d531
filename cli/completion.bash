# Completion for bash. Commands and options come from the program's own help.
_wavecert() {
  local word=${COMP_WORDS[COMP_CWORD]} choices=
  if [[ ${COMP_WORDS[COMP_CWORD - 1]} == --device ]]; then
    choices="cpu cuda"
  elif [[ $word == -* ]]; then
    choices=$(wavecert --help | grep -o -- '--[a-z-]*')
  elif ((COMP_CWORD == 1)); then
    choices=$(wavecert --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\).*/\1/p')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _wavecert wavecert
