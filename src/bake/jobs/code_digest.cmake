# Writes to OUTPUT a string literal that changes whenever one of FILES does.
foreach(file ${FILES})
    file(SHA256 ${file} digest)
    string(APPEND digests ${digest})
endforeach()
string(SHA256 digest "${digests}")
file(WRITE ${OUTPUT} "\"${digest}\"\n")
