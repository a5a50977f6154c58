# yaml-language-server: $schema=../schema/flow.json
name: delivery
tags: [checkout]
prerequisite: login
steps:
  - tap: { id: row-1 }
  - tap: Add to cart
  - tap: { id: tab-cart }
  - tap: Check out
  - assert: { visible: { id: amount-due, text: $9.99 } }
  - tap: { id: delivery }
  - tap: { id: delivery-express }
  - assert: { notVisible: Delivery options }
  - assert: { visible: { id: delivery-choice, text: Express } }
  - assert: { visible: { id: amount-due, text: $17.98 } }
