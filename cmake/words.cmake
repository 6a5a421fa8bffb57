# cmake -DINPUT=FILE -DOUTPUT=FILE -P words.cmake writes a file's little-endian words as C's numbers.
file(READ ${INPUT} digits HEX)
string(REGEX REPLACE "(..)(..)(..)(..)" "0x\\4\\3\\2\\1,\n" words "${digits}")
file(WRITE ${OUTPUT} "${words}")
