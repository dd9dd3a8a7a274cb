#include <libxml/HTMLparser.h>
#include <libxml/parser.h>
#include <libxml/valid.h>

// From 2.14 on, a parser's fields are deprecated, and there are functions in their place.
#if LIBXML_VERSION >= 21400

// How many different names a parser has met.
static inline int sync_xml_name_count(xmlParserCtxtPtr parser) { return xmlDictSize(xmlCtxtGetDict(parser)); }

static inline xmlParserCtxtPtr sync_xml_new_parser(int is_html, xmlSAXHandler handler, void *data) {
  return is_html ? htmlNewSAXParserCtxt(&handler, data) : xmlNewSAXParserCtxt(&handler, data);
}

#else

static inline int sync_xml_name_count(xmlParserCtxtPtr parser) { return xmlDictSize(parser->dict); }

static inline xmlParserCtxtPtr sync_xml_new_parser(int is_html, xmlSAXHandler handler, void *data) {
  xmlParserCtxtPtr parser = is_html ? htmlNewParserCtxt() : xmlNewParserCtxt();
  if (!parser) return 0;
  *parser->sax = handler;
  parser->userData = data;
  return parser;
}

#endif
