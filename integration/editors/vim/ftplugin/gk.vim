" Comments in gk, and :make to check the file.
if exists('b:did_ftplugin')
  finish
endif
let b:did_ftplugin = 1

setlocal commentstring=//\ %s
setlocal makeprg=gpuc\ --check\ %:S
setlocal errorformat=%f:%l:%c:\ %t%*[a-z]:\ %m,%-G%.%#
let b:undo_ftplugin = 'setlocal commentstring< makeprg< errorformat<'
