<?xml version="1.0" encoding="utf-8"?>
<androidx.drawerlayout.widget.DrawerLayout xmlns:android="http://schemas.android.com/apk/res/android"
    android:id="@+id/orders_drawer"
    android:layout_width="match_parent"
    android:layout_height="match_parent">

    <FrameLayout android:layout_width="match_parent" android:layout_height="match_parent">

        <LinearLayout style="@style/Row" android:orientation="vertical">
            <TextView android:id="@+id/orders_status" style="@style/Row" android:text="Order placed" />
            <TextView android:id="@+id/orders_count" style="@style/Row" android:text="200 orders" />
            <Button android:id="@+id/orders_menu" style="@style/Row" android:text="Menu" />
            <Button android:id="@+id/orders_sort" style="@style/Row" android:text="Sort" />
            <Button android:id="@+id/orders_tips" style="@style/Row" android:text="Tips" />
            <ListView android:id="@+id/orders_list" style="@style/Row" />
        </LinearLayout>

        <LinearLayout android:id="@+id/delivery_bar" style="@style/Row" android:layout_height="200dp"
            android:layout_gravity="bottom" android:background="?android:colorBackground" android:clickable="true"
            android:orientation="vertical">
            <TextView style="@style/Row" android:text="Out for delivery" />
            <Button android:id="@+id/delivery_track" style="@style/Row" android:text="Track" />
        </LinearLayout>

        <View android:id="@+id/sort_scrim" style="@style/Row" android:layout_height="match_parent"
            android:background="#52000000" android:visibility="gone" />

        <LinearLayout android:id="@+id/sort_sheet" style="@style/Row" android:layout_gravity="bottom"
            android:background="?android:colorBackground" android:clickable="true" android:orientation="vertical"
            android:visibility="gone">
            <TextView style="@style/Row" android:text="Sort by" />
            <ListView android:id="@+id/sort_list" style="@style/Row" />
        </LinearLayout>

        <LinearLayout android:id="@+id/order_page" style="@style/Row" android:layout_height="match_parent"
            android:background="?android:colorBackground" android:clickable="true" android:orientation="vertical"
            android:visibility="gone">
            <TextView android:id="@+id/order_title" style="@style/Row" />
            <TextView android:id="@+id/order_state" style="@style/Row" android:text="Paid" />
            <Button android:id="@+id/order_close" style="@style/Row" android:text="Close" />
        </LinearLayout>

        <LinearLayout android:id="@+id/tip_overlay" style="@style/Row" android:layout_height="match_parent"
            android:gravity="bottom" android:orientation="vertical" android:visibility="gone">
            <TextView android:id="@+id/tip_text" style="@style/Row" android:text="Tap an order to see it" />
            <Button android:id="@+id/tip_close" style="@style/Row" android:text="Got it" />
        </LinearLayout>
    </FrameLayout>

    <ListView android:id="@+id/drawer_list" android:layout_width="280dp" android:layout_height="match_parent"
        android:layout_gravity="start" android:background="?android:colorBackground" />
</androidx.drawerlayout.widget.DrawerLayout>
