# Papers in OpenAlex, linked by citation. Every list brings whole papers, to spare the allowance.
server: https://api.openalex.org
noun: papers
rate: 5
longest_wait: 600
id_prefix: https://openalex.org/
both_ways: true
neighbors:
  url: "/works?filter=cited_by:{id}&per_page=100&cursor=*&select=id,title,topics,publication_year,abstract_inverted_index,referenced_works_count,cited_by_count"
  items: results
  paging: cursor
  next: meta.next_cursor
  parameter: cursor
  page_size: 100
  has_attributes: true
incoming:
  url: "/works?filter=cites:{id}&per_page=100&cursor=*&select=id,title,topics,publication_year,abstract_inverted_index,referenced_works_count,cited_by_count"
  items: results
  paging: cursor
  next: meta.next_cursor
  parameter: cursor
  page_size: 100
  has_attributes: true
random:
  url: "/works?sample=100&seed={seed}&per_page=100&select=id,title,topics,publication_year,abstract_inverted_index,referenced_works_count,cited_by_count"
  items: results
  paging: none
  has_attributes: true
nodes:
  url: "/works?filter=openalex:{ids}&per_page=100&select=id,title,topics,publication_year,abstract_inverted_index,referenced_works_count,cited_by_count"
  items: results
  batch: 100
  separator: "|"
counts: {neighbors: referenced_works_count, incoming: cited_by_count}
tags: {topics: topics.display_name}
numeric: {year: publication_year}
text: {title: title, abstract: abstract_inverted_index}
