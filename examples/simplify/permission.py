(user is not None and user.age >= 18 and user.role == "admin")
or (user is not None and user.age > 17 and user.role == "owner")
