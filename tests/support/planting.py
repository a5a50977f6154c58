"""A crash in a copy of the example, for the crawler to find."""

LOGIN = ("--env", "EMAIL=ada@example.com", "--env", "PASSWORD=correct-horse")
PLANTED = "Cannot read properties of undefined (reading 'join')"


def plant_crash(root):
    """Behind the sign-in, the product list and the account, on the order history."""
    path = root / "src" / "app" / "orders.tsx"
    opening = '<Screen title="Orders" pushed>'
    button = '<Button testID="export" title="Export" onPress={() => (orders as any).rows.join()} />'
    source = path.read_text().replace(opening, opening + button)
    assert button in source
    path.write_text(f"import {{ Button }} from '@/components/Button';\n{source}")
