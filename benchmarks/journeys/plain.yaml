# A purchase of two products, with no animation on the way.
# It starts on the freshly loaded sign-in screen. ../playwright/journeys.mjs has the same steps.
name: plain
steps:
  - type: { into: { id: email }, text: ada@example.com }
  - type: { into: { id: password }, text: correct-horse }
  - tap: { id: sign-in }
  - tap: { id: row-1 }
  - assert: { visible: { id: product-name, text: Amber Mug } }
  - tap: { id: add-to-cart }
  - tap: { id: row-2 }
  - assert: { visible: { id: product-name, text: Ash Clock } }
  - tap: { id: add-to-cart }
  - tap: { id: tab-cart }
  - tap: { id: cart-quantity-1-plus }
  - assert: { visible: { id: total, text: $42.97 } }
  - tap: { id: checkout }
  - tap: { id: place-order }
  - assert: { visible: Enter your name. }
  - type: { into: { id: name }, text: Ada }
  - type: { into: { id: address }, text: 12 Harbour Street }
  - type: { into: { id: postcode }, text: 02142 }
  - type: { into: { id: card }, text: 4242 4242 4242 4242 }
  - tap: { id: place-order }
  - assert: { visible: { id: order-total, text: $42.97 } }
  - tap: { id: continue-shopping }
  - tap: { id: tab-account }
  - tap: { id: view-orders }
  - assert: { visible: "Order #1001" }
