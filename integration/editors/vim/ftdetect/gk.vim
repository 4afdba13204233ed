autocmd BufRead,BufNewFile *.gk setfiletype gk
