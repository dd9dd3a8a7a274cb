#include <libxml/HTMLparser.h>
#include <libxml/parser.h>
#include <libxml/tree.h>

// xmlFree is a mutable global, which Swift 6 refuses to read.
static inline void sync_xml_free(void *memory) { xmlFree(memory); }
