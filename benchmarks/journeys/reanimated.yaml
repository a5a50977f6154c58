# A purchase with express delivery, chosen in a Reanimated sheet that slides in and out.
# It starts on the freshly loaded sign-in screen. ../playwright/journeys.mjs has the same steps.
name: reanimated
steps:
  - type: { into: { id: email }, text: ada@example.com }
  - type: { into: { id: password }, text: correct-horse }
  - tap: { id: sign-in }
  - tap: { id: row-1 }
  - assert: { visible: { id: product-name, text: Amber Mug } }
  - tap: { id: quantity-plus }
  - assert: { visible: { id: quantity, text: 2 } }
  - tap: { id: add-to-cart }
  - tap: { id: tab-cart }
  - assert: { visible: { id: total, text: $19.98 } }
  - tap: { id: checkout }
  - type: { into: { id: name }, text: Ada }
  - type: { into: { id: address }, text: 12 Harbour Street }
  - type: { into: { id: postcode }, text: 02142 }
  - type: { into: { id: card }, text: 4242 4242 4242 4242 }
  - tap: { id: delivery }
  - tap: { id: delivery-express }
  - assert: { visible: { id: amount-due, text: $27.97 } }
  - tap: { id: place-order }
  - assert: { visible: Order confirmed }
  - assert: { visible: { id: order-delivery, text: Express } }
  - assert: { visible: { id: order-total, text: $27.97 } }
  - tap: { id: continue-shopping }
  - tap: { id: tab-cart }
  - assert: { visible: Your cart is empty }
