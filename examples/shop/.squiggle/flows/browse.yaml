# yaml-language-server: $schema=../schema/flow.json
name: browse
tags: [catalogue]
prerequisite: login
steps:
  - assert: { visible: 500 products }
  - scrollUntilVisible: { target: { id: row-400 }, in: { id: products } }
  - tap: { id: row-400 }
  - assert: { visible: { id: product-name, text: Walnut Tray } }
  - back
  - assert: { visible: Discover }
