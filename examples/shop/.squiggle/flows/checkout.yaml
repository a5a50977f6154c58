# yaml-language-server: $schema=../schema/flow.json
name: checkout
tags: [checkout]
env:
  EMAIL: ada@example.com
  PASSWORD: correct-horse
steps:
  - launch
  - type: { into: { id: email }, text: "${EMAIL}" }
  - type: { into: { id: password }, text: "${PASSWORD}" }
  - tap: Sign in

  - tap: { id: row-1 }
  - assert: { visible: { id: product-name, text: Amber Mug } }
  - tap: { id: quantity-plus }
  - tap: Add to cart
  - assert: { store: { name: cart, path: items.length, equals: 1 } }

  - tap: { id: tab-cart }
  - assert: { visible: { id: total, text: $19.98 } }
  - tap: Add promo code
  - type: { into: { id: promo-code }, text: SAVE10 }
  - tap: Apply
  - assert: { notVisible: { id: promo-modal } }
  - assert: { visible: { id: total, text: $17.98 } }

  - tap: Check out
  - assert: { route: /checkout }
  - type: { into: { id: name }, text: Ada }
  - type: { into: { id: address }, text: 12 Harbour Street }
  - type: { into: { id: postcode }, text: 02142 }
  - type: { into: { id: card }, text: 4242 4242 4242 4242 }
  - hideKeyboard
  - tap: Place order

  - assert: { visible: Order confirmed }
  - assert: { visible: { id: order-total, text: $17.98 } }
  - assert: { network: { url: /api/orders, method: POST, status: 200, count: 1 } }
