"""What a requester sees: the drawer, the API and the receipt."""
