# yaml-language-server: $schema=../schema/flow.json
name: search
tags: [catalogue]
prerequisite: login
steps:
  - type: { into: { id: search }, text: teapot }
  - assert: { visible: 25 products }
  - assert: { visible: Brass Teapot }
  - assert: { notVisible: Amber Mug }
  - type: { into: { id: search }, text: submarine }
  - assert: { visible: Nothing found }
  - type: { into: { id: search }, text: walnut lamp }
  - tap: Walnut Lamp
  - assert: { visible: { id: product-price, text: $26.99 } }
