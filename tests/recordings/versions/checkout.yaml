# What each N.sqrec here, a run of the example's checkout in format version N, must still show.
steps:
  - assert: { visible: Welcome back }
  - assert: { visible: 500 products }
  - assert: { store: { name: cart, path: items.length, equals: 1 } }
  - assert: { query: { key: delivery, status: success } }
  - assert: { route: /checkout }
  - assert: { network: { url: /api/orders, method: POST, status: 200, count: 1 } }
  - assert: { notVisible: Welcome back }
