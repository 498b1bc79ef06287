"""A small EPUB."""

import zipfile

PAGE = """<?xml version="1.0" encoding="{}"?>
<html xmlns="http://www.w3.org/1999/xhtml"><head><title>The marsh</title>
<link rel="stylesheet" type="text/css" href="a.css"/></head><body><h1>{}</h1>{}</body></html>"""
FIRST = """<p>A taciturn man saw a heron &amp; a <i>dismal</i> caf&#233;. The heron stood still.</p>
<p>The heron left. <a href="two.xhtml">It was exorbitant.</a> She was over the
moon about the news.</p>"""
PACKAGE = """<?xml version="1.0"?>
<package xmlns="http://www.idpf.org/2007/opf" version="{}" unique-identifier="i">
<metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:identifier id="i">marsh</dc:identifier>
<dc:title>The marsh</dc:title><dc:language>en</dc:language>{}</metadata><manifest>
<item id="a" href="one.xhtml" media-type="application/xhtml+xml"/>
<item id="b" href="two.xhtml" media-type="application/xhtml+xml"/>
<item id="s" href="a.css" media-type="text/css"/>
<item id="n" href="toc.ncx" media-type="application/x-dtbncx+xml"/></manifest>
<spine toc="n"><itemref idref="a"/><itemref idref="b"/></spine></package>"""
POINT = (
    '<navPoint id="{0}"><navLabel><text>{1}</text></navLabel><content src="{0}.xhtml"/></navPoint>'
)
CONTENTS = f"""<ncx xmlns="http://www.daisy.org/z3986/2005/ncx/" version="2005-1"><head>
<meta name="dtb:uid" content="marsh"/></head><docTitle><text>The marsh</text></docTitle><navMap>
{POINT.format("one", "Morning")}{POINT.format("two", "Evening")}</navMap></ncx>"""
CONTAINER = """<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container" version="1.0">
<rootfiles><rootfile full-path="a.opf" media-type="application/oebps-package+xml"/></rootfiles>
</container>"""


def write_book(path, version="3.0"):
    changed = '<meta property="dcterms:modified">2020-01-01T00:00:00Z</meta>' * (version > "3")
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("mimetype", "application/epub+zip")
        book.writestr("META-INF/container.xml", CONTAINER)
        book.writestr("a.opf", PACKAGE.format(version, changed))
        book.writestr("toc.ncx", CONTENTS)
        book.writestr("a.css", "p { margin: 0 }")
        book.writestr("one.xhtml", PAGE.format("utf-8", "A dismal morning", FIRST))
        second = "<p>The heron came back to the café, and found some solace there.</p>"
        book.writestr("two.xhtml", PAGE.format("iso-8859-1", "Evening", second).encode("latin-1"))
    return path


def parts_of(path):
    with zipfile.ZipFile(path) as book:
        return {name: book.read(name) for name in book.namelist()}
