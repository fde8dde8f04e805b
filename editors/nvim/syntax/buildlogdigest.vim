if exists("b:current_syntax")
  finish
endif

syntax match buildlogdigestNumber /^ *\d\+/
syntax match buildlogdigestFold /^ *⋯.*/
syntax match buildlogdigestFailed /\%^Failed.*/
syntax match buildlogdigestPassed /\%^Passed.*/

highlight default link buildlogdigestNumber LineNr
highlight default link buildlogdigestFold BuildlogFoldLabel
highlight default link buildlogdigestFailed BuildlogFailed
highlight default link buildlogdigestPassed BuildlogPassed

let b:current_syntax = "buildlogdigest"
