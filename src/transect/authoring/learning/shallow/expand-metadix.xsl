<?xml version="1.0" encoding="UTF-8"?>
<!-- Turns a .metadix into a .dix for lt-comp. `alt` names the variety to keep. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:output encoding="UTF-8"/>
  <xsl:param name="alt"/>
  <xsl:key name="paradigm" match="pardef" use="@n"/>
  <xsl:key name="alike" match="par[@prm or @sa]" use="concat(@n, '__', @prm, @sa)"/>

  <!-- `call` is the <par> for which a paradigm is being copied. -->
  <xsl:template match="*">
    <xsl:param name="call" select="/.."/>
    <xsl:copy>
      <xsl:copy-of select="@*"/>
      <xsl:apply-templates><xsl:with-param name="call" select="$call"/></xsl:apply-templates>
    </xsl:copy>
  </xsl:template>

  <xsl:template match="pardefs">
    <pardefs>
      <xsl:apply-templates/>
      <xsl:for-each select="//par[@prm or @sa][generate-id() = generate-id(key('alike', concat(@n, '__', @prm, @sa)))]">
        <!-- The order of the copies decides that of a word's analyses. -->
        <xsl:sort select="count(@sa)"/>
        <xsl:sort select="@n" order="descending"/>
        <xsl:sort select="concat(@prm, @sa)" order="descending"/>
        <pardef n="{@n}__{@prm}{@sa}">
          <xsl:apply-templates select="key('paradigm', @n)/*">
            <xsl:with-param name="call" select="."/>
          </xsl:apply-templates>
        </pardef>
      </xsl:for-each>
    </pardefs>
  </xsl:template>

  <xsl:template match="group">
    <xsl:param name="call" select="/.."/>
    <xsl:apply-templates><xsl:with-param name="call" select="$call"/></xsl:apply-templates>
  </xsl:template>

  <!-- Another variety's entry is ignored and not dropped, as no paradigm may be empty. -->
  <xsl:template match="e">
    <xsl:param name="call" select="/.."/>
    <xsl:variable name="varieties" select="(ancestor::group/@alt | @alt)[last()]"/>
    <e>
      <xsl:copy-of select="(ancestor::group/@* | @*)[name() != 'alt']"/>
      <xsl:if test="$varieties != '' and not(contains(concat(' ', $varieties, ' '), concat(' ', $alt, ' ')))">
        <xsl:attribute name="i">yes</xsl:attribute>
      </xsl:if>
      <xsl:apply-templates><xsl:with-param name="call" select="$call"/></xsl:apply-templates>
    </e>
  </xsl:template>

  <xsl:template match="par[@prm or @sa]"><par n="{@n}__{@prm}{@sa}"/></xsl:template>

  <xsl:template match="prm | sa">
    <xsl:param name="call" select="/.."/>
    <xsl:value-of select="$call/@prm"/>
    <xsl:if test="$call/@sa"><s n="{$call/@sa}"/></xsl:if>
  </xsl:template>
</xsl:stylesheet>
