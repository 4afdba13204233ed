" Syntax highlighting for gk.
if exists('b:current_syntax')
  finish
endif

syntax keyword gkItem kernel fn struct const import
syntax keyword gkStorage let var shared mut
syntax keyword gkControl if else while for in step break continue return
syntax keyword gkUnsafe unsafe asm
syntax keyword gkConstant true false inf nan relaxed acquire release acq_rel seq_cst device system
syntax keyword gkType int bool Counter Atomic SharedAtomic WarpTile
syntax keyword gkBuiltin grid block warp thread_id block_id block_dim grid_dim global_id global_dim lane_id
syntax keyword gkBuiltin resident_blocks requires blocks_per_sm sync_threads fence assert print

syntax match gkFunction /\<\h\w*\ze\s*(/
syntax match gkType /\<\([iu]\(8\|16\|32\|64\)\|b\=f16\|f32\|f64\)\(x[248]\)\=\>/
syntax match gkNumber /\<\(0[xX][0-9a-fA-F_]\+\|0[bB][01_]\+\|\d[0-9_]*\(\.\d[0-9_]*\)\=\([eE][+-]\=\d[0-9_]*\)\=\)\>/
syntax match gkEscape /\\.\|{\d*}/ contained
syntax region gkString start=/"/ skip=/\\./ end=/"/ oneline contains=gkEscape
syntax region gkAttribute start=/#\[/ end=/\]/ oneline
syntax match gkComment "//.*" contains=@Spell
syntax region gkComment start="/\*" end="\*/" contains=@Spell
syntax sync ccomment gkComment

highlight default link gkItem Keyword
highlight default link gkStorage StorageClass
highlight default link gkControl Statement
highlight default link gkUnsafe Exception
highlight default link gkConstant Constant
highlight default link gkType Type
highlight default link gkBuiltin Special
highlight default link gkFunction Function
highlight default link gkNumber Number
highlight default link gkEscape SpecialChar
highlight default link gkString String
highlight default link gkAttribute PreProc
highlight default link gkComment Comment

let b:current_syntax = 'gk'
